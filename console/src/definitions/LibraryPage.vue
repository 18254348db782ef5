<script setup lang="ts">
import FieldRow from '@/shared/FieldRow.vue'
import { common } from '@/shared/messages'
import PageFrame from '@/shared/PageFrame.vue'
import TextRow from '@/shared/TextRow.vue'
import { categories, expressions } from './library'
import LibraryCard from './LibraryCard.vue'
import { t } from './messages'
</script>

<template>
  <PageFrame :title="t('library')" back="/definitions">
    <div class="stack">
      <LibraryCard :library="categories">
        <template #default="{ item }">
          <strong>{{ item.title }}</strong>
          <div class="muted">{{ item.name }}</div>
        </template>
        <template #fields="{ item }">
          <TextRow v-model="item.title" :label="common('name')" required />
          <FieldRow v-slot="{ id }" :label="t('order')">
            <a-input-number :id="id" v-model:value="item.order" required :precision="0" />
          </FieldRow>
        </template>
      </LibraryCard>
      <LibraryCard :library="expressions">
        <template #default="{ item }">
          <strong>{{ item.name }}</strong> <span class="muted">{{ item.description }}</span>
          <div class="mono ellipsis">{{ item.expression }}</div>
        </template>
        <template #fields="{ item }">
          <TextRow v-model="item.expression" :label="t('expression')" required multiline class="mono" />
          <TextRow v-model="item.description" :label="common('description')" />
        </template>
      </LibraryCard>
    </div>
  </PageFrame>
</template>
